# What the tests of the right-click entries and the engines' add-ons run.
apt_install dbus desktop-file-utils godot3-server libglib2.0-bin mono-mcs openbox thunar xdotool
