"""The programs that build assets/ and set up a checkout. They are not in the wheel."""
