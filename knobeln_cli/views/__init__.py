"""Everything that a person reads. A view turns data into lines of `Text`, and prints nothing."""
