"""Turns each rule of powershell.lark into a node, as soon as the parser has matched it."""
