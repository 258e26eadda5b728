"""Links become files: finding a site's articles, and downloading them."""
