"""The server and pages of `airhockey play` and `airhockey study`. Nothing here imports torch."""
