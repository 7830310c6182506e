"""One whole document for each kind of answer."""
