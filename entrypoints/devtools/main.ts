import { browser } from 'wxt/browser';

void browser.devtools.panels.create('Events', '', 'panel.html');
