import { mountInbox } from '@/components/inbox/mount-inbox';

mountInbox({ staysOpen: true });
