import { mountInbox } from '@/components/inbox/mount-inbox';

// The toolbar's popup is the one whose address has no query.
mountInbox({ staysOpen: location.search !== '' });
