"""What a report says, worked out once for all the formats: its outline, tables, findings and register."""
