"""From folders, TEI, documents and spreadsheets to texts and tables."""
