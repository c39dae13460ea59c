package graph

// SecretsKey is in the metadata of a coerced Clout, and lists the names of the values that functions made of secrets.
const SecretsKey = "secrets"
