"""Filing into the library, and checking cards. It only ever adds files, so the daemon may use it."""
