<?php
$title = htmlspecialchars(file_get_contents(__DIR__ . '/title.txt'));
$db = new mysqli(getenv('DB_HOST'), getenv('DB_USER'), getenv('DB_PASSWORD'), getenv('DB_NAME'), (int) getenv('DB_PORT'));
?>
<!DOCTYPE html>
<title><?= $title ?></title>
<h1><?= $title ?></h1>
<ul>
<?php foreach ($db->query('SELECT text FROM notes ORDER BY id') as $note): ?>
  <li><?= htmlspecialchars($note['text']) ?></li>
<?php endforeach ?>
</ul>
