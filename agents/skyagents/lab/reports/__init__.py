"""What a study found, as sentences, charts, a page and a spreadsheet."""
