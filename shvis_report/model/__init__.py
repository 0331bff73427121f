"""The records that stages exchange, and the words and units that they share."""
