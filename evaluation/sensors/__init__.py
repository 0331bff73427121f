"""How well sensors alone show sleep, time out, stops and their own failure."""
