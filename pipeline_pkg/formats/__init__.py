"""The files that users give and get. A format's reader and writer stand side by side."""
