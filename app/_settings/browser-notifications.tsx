import { Bell, BellOff } from 'lucide-react';
import { useState } from 'react';
import { toast } from 'sonner';
import { Button } from '../_ui/button';
import { Card, Section } from '../_ui/page-layout';
import { SettingRow } from './setting-row';
import { notificationPermission, useNotificationChoice } from './use-browser-notifications';

function describe(permission: NotificationPermission | undefined): string {
  if (!permission) return 'This browser offers none here. They need HTTPS or localhost.';
  if (permission === 'denied') return 'The browser blocks them for this site. Allow them in its site settings.';
  return 'While a console tab is open in the background, it tells you when a call needs a decision.';
}

export function BrowserNotifications() {
  const [choice, choose] = useNotificationChoice();
  const [permission, setPermission] = useState(notificationPermission);
  const isOn = choice === 'on' && permission === 'granted';

  async function turnOn() {
    const answer = await Notification.requestPermission();
    setPermission(answer);
    if (answer !== 'granted') return;
    try {
      new Notification('Notifications are on', { body: 'You will hear when a call needs a decision.' });
      choose('on');
    } catch {
      toast.error('This browser does not let a page show notifications. On a phone, use Slack.');
    }
  }

  return (
    <Section title="This browser">
      <Card>
        <SettingRow title={`Desktop notifications are ${isOn ? 'on' : 'off'}`} description={describe(permission)}>
          <Button icon={isOn ? BellOff : Bell} disabled={!permission} onClick={isOn ? () => choose('off') : turnOn}>
            {isOn ? 'Turn off' : 'Turn on'}
          </Button>
        </SettingRow>
      </Card>
    </Section>
  );
}
