CREATE TABLE products (name TEXT, price INTEGER);
