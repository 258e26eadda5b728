from reading.servers import names, serve

__all__ = ["names", "serve"]
