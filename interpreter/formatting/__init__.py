"""From objects to text: `formatter` picks what to show, `layout` arranges it, and `display` joins the two."""
