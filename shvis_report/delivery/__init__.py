"""Rendered files to their readers: folders, mail, the archive and GitHub Pages."""
