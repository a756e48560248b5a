"""The captions laid over the picture. Each is a function that fills a `Drawing` from the `Broadcast`."""
