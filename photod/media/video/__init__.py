"""Videos, through FFmpeg's libraries: what they say of themselves, and one frame to stand for them."""
