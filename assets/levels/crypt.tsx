<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="crypt" tilewidth="32" tileheight="32" tilecount="72" columns="8">
 <image source="crypt.png" width="256" height="288"/>
</tileset>
