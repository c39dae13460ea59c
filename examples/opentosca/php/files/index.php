<?php
echo 'The shop keeps its products in ', htmlspecialchars(file_get_contents('database.txt'));
