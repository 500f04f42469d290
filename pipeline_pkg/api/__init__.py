"""The Python interface, which the module `groundgram` lists, and the spaCy component."""
