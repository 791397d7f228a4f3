"""Score sheets that people keep on paper or in a spreadsheet."""
