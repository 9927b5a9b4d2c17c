"""What every package stands on: errors, settings and specs, result tables, arrays, notes and progress."""
