"""Home Assistant's history: from its exports, its database, or the store that `pull` fills from its API."""
