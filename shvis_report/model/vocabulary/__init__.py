"""What labels, outcomes, rooms and sensors mean."""
