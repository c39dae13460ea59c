connections:
  - {source: php/app, requirement: database, target: mysql/db}

choreographies:
  install:
    participants: {php: php/install, mysql: mysql/install, wire: php/set_endpoint}
    messages:
      - {from: php, to: wire}
      - {from: mysql, to: wire, data: {endpoint: db_endpoint, database: db_name, password: db_password}}
