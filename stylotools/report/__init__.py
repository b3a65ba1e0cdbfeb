"""Results for people: terminal tables, spreadsheets, figures and HTML pages."""
