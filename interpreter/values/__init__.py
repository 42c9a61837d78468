"""The values that scripts hold. None, bool, float and str are Python's own, and int means Int32."""
