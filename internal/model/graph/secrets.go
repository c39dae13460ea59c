package graph

// SecretsKey, in the metadata of a coerced Clout, lists the names of the values that functions made of secrets.
const SecretsKey = "secrets"
