"""The site's pages and exports."""
