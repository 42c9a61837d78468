"""What runbooks share: variables, credentials, certificates, connections and modules."""
