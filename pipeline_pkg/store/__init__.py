"""What the pipeline stores: versioned Parquet schemas, a model's settings, and atomic files."""
