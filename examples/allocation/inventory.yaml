providers:
  cloud:
    hosts:
      - {name: h1, attributes: {architecture: arm, vendor: ACME, core_count: 8}, ssh: deploy@h1.example}
      - {name: h2, attributes: {architecture: arm, vendor: Other, core_count: 4}, ssh: deploy@h2.example}
      - {name: h3, attributes: {architecture: x86, vendor: ACME, core_count: 16}, ssh: deploy@h3.example}
      - {name: h4, attributes: {architecture: x86, vendor: Other, core_count: 6}, ssh: deploy@h4.example}
      - {name: h5, attributes: {architecture: x86, core_count: 8}, ssh: deploy@h5.example}
      - {name: h6, attributes: {architecture: arm, core_count: 6}, ssh: deploy@h6.example}
    offerings:
      - {name: small, attributes: {architecture: arm, vendor: Other, core_count: 2}}
      - {name: large, attributes: {architecture: arm, vendor: Other, core_count: 8}, limit: 10}
