"""The carer's own rules. They need nothing learnt, and one that cannot be checked says so."""
