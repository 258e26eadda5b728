"""The web application: pages and a JSON API, both thin over the workspace. app.py has the factory."""
