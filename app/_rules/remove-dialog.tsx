import { useMutation, useQuery } from '@tanstack/react-query';
import { client, trpc } from '../_data/trpc';
import { Dialog } from '../_ui/dialog';
import { Loaded } from '../_ui/states';
import { ReviewChange } from './review-change';

export function RemoveDialog({ id, onClose }: { id: string; onClose(): void }) {
  const preview = useQuery({
    queryKey: ['rule-removal', id],
    queryFn: () => client.rules.preview.mutate({ remove: id }),
    gcTime: 0,
  });
  const remove = useMutation(trpc.rules.remove.mutationOptions({ onSuccess: onClose }));
  return (
    <Dialog wide title="Remove the rule" onClose={onClose}>
      <Loaded query={preview}>
        {(data) => <ReviewChange preview={data} saving={remove} onSave={() => remove.mutate({ id })} />}
      </Loaded>
    </Dialog>
  );
}
