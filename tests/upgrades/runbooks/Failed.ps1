'giving up'
exit 3
