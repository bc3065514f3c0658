"""Indexed search of events in Chinese and English."""
