import { Fragment, type JSX } from 'preact';
import { wholeNumber } from '@/lib/model/text';
import { VisibleText } from '../../content/visible-text';
import { placeOf, type ReviewedFile } from '../changes/review';
import { Counts } from '../changes/totals';

const MAX_FILES = 500;

interface Props {
  files: ReviewedFile[];
  current?: number;
  onPick(index: number): void;
}

/** The files under their folders. Picking one scrolls to its diff. */
export function FileNav({ files, current, onPick }: Props): JSX.Element {
  return (
    <div class="file-nav">
      {files.slice(0, MAX_FILES).map((file, index) => {
        const { folder, name } = placeOf(file);
        const above = files[index - 1];
        return (
          <Fragment key={index}>
            {folder !== (above ? placeOf(above).folder : '') && (
              <p class="folder hint">
                <VisibleText code text={folder} />
              </p>
            )}
            <button
              type="button"
              title={folder + name}
              aria-current={index === current}
              onClick={() => onPick(index)}
            >
              <span class="one-line">
                <VisibleText code text={name} />
              </span>{' '}
              {!file.isOmitted && <Counts {...file} />}
            </button>
          </Fragment>
        );
      })}
      {files.length > MAX_FILES && (
        <p class="folder hint">{wholeNumber(files.length - MAX_FILES)} more follow these.</p>
      )}
    </div>
  );
}
