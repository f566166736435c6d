"""What all the tests share: a real server, a real browser, and the outside files."""
