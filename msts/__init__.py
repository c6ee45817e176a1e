"""Readers and writers of MSTS and Open Rails files, one module per format, and the look-up that finds them."""
