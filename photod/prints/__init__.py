"""Finding the prints on a scanned sheet: pixels in, outlines out."""
