"""Programs that build the data which svspec ships."""
