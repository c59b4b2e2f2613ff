"""Tools that rebuild the files which are kept in the repository."""
