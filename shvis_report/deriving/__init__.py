"""Sensor events to rooms, sleep, time out and visits, and each sensor's health."""
