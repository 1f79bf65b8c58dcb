"""What a catalogue's own documents say: field roles, the profile, and each product's facts."""
